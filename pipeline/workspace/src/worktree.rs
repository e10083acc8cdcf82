//! A run's git worktree: made, shown, merged and removed without losing work.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    git::{self, command, git, output, text},
    kept::{is_build_folder, move_to},
};

/// An error lists this many files or commits.
const MAX_LISTED: usize = 10;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Worktree {
    #[serde(with = "twe_store::path_text")]
    #[schemars(with = "String")]
    pub repository: PathBuf,
    #[serde(with = "twe_store::path_text")]
    #[schemars(with = "String")]
    pub path: PathBuf,
    pub branch: String,
    /// The branch that it came from, and merges into.
    pub base: String,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct WorktreeStatus {
    /// As `git status --short` gives them. It is dirty if there are any.
    pub uncommitted: Vec<String>,
    /// The commits that its base lacks.
    pub unmerged: Vec<String>,
}

/// The first few, each on a line of its own.
fn listed(items: &[impl std::fmt::Display]) -> String {
    let mut list: String = items.iter().take(MAX_LISTED).map(|item| format!("\n  {item}")).collect();
    if items.len() > MAX_LISTED {
        list += &format!("\n  and {} more", items.len() - MAX_LISTED);
    }
    list
}

fn lines(text: String) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

impl Worktree {
    /// The repository that `folder` is in, and its branch.
    fn origin(folder: &Path) -> Result<(PathBuf, String)> {
        let lacks = |what: &str| Error::Conflict(format!("a worktree needs {what}, and {} has none", folder.display()));
        output(&mut command(folder, &["version"]))?;
        let repository = git::top_level(folder).map_err(|_| lacks("a git repository"))?;
        git(folder, &["rev-parse", "--verify", "HEAD"]).map_err(|_| lacks("a first commit"))?;
        Ok((repository, git(folder, &["symbolic-ref", "--short", "HEAD"]).map_err(|_| lacks("a branch checked out"))?))
    }

    pub fn is_possible(folder: &Path) -> bool {
        Self::origin(folder).is_ok()
    }

    pub(crate) fn create(folder: &Path, among: &Path, name: &str) -> Result<Self> {
        let (repository, base) = Self::origin(folder)?;
        let stem = name.replace(|c: char| !c.is_alphanumeric(), "-");
        let is_free = |name: &str| {
            !among.join(name).exists()
                && git(&repository, &["rev-parse", "--verify", &format!("refs/heads/twe/{name}")]).is_err()
        };
        let name = twe_store::free_name(&stem, is_free);
        let (path, branch) = (among.join(&name), format!("twe/{name}"));
        text(command(&repository, &["worktree", "add", "--quiet", "-b", &branch]).arg(&path).arg("HEAD"))?;
        Ok(Self { repository, path, branch, base })
    }

    fn refs(&self) -> [String; 2] {
        [&self.base, &self.branch].map(|branch| format!("refs/heads/{branch}"))
    }

    pub fn status(&self) -> Result<WorktreeStatus> {
        if !self.repository.exists() {
            return Err(Error::Conflict(format!(
                "the repository is no longer at {}; leave a link there to its new place, or settle the branch {} with git",
                self.repository.display(),
                self.branch
            )));
        }
        let ([base, branch], exists) = (self.refs(), self.path.exists());
        // With HEAD, in case an agent has left the branch.
        let head = if exists { git(&self.path, &["rev-parse", "HEAD"])? } else { branch.clone() };
        Ok(WorktreeStatus {
            uncommitted: if exists {
                lines(git(&self.path, &["status", "--short", "--untracked-files=all"])?)
            } else {
                Vec::new()
            },
            unmerged: lines(git(
                &self.repository,
                &["log", "--oneline", "--no-decorate", &branch, &head, "--not", &base, "--"],
            )?),
        })
    }

    /// All that has changed since it left its base, committed or not, new files too.
    pub fn diff(&self) -> Result<String> {
        let scratch =
            tempfile::tempdir().map_err(|error| Error::Conflict(format!("cannot make a temporary folder: {error}")))?;
        // An index of our own, so that the agent's staging is left alone.
        let apart = |args: &[&str]| text(command(&self.path, args).env("GIT_INDEX_FILE", scratch.path().join("index")));
        let fork = git(&self.path, &["merge-base", &self.refs()[0], "HEAD"])?;
        apart(&["read-tree", "HEAD"])?;
        apart(&["add", "--all"])?;
        apart(&["diff", "--cached", "--no-color", "--no-ext-diff", "--stat", "--patch", &fork, "--"])
    }

    fn must_be_clean(&self, so: &str) -> Result<WorktreeStatus> {
        let status = self.status()?;
        if status.uncommitted.is_empty() {
            return Ok(status);
        }
        let changes = listed(&status.uncommitted);
        Err(Error::Conflict(format!(
            "the worktree is dirty, so {so}; commit or discard these in {}:{changes}",
            self.path.display()
        )))
    }

    /// git writes over an ignored file without a word, so a merge to the tree `merged` is refused if it would.
    fn must_spare_ignored(&self, merged: &str) -> Result<()> {
        let ignored = git::ignored(&self.repository)?;
        let is_in_the_way = |added: &Path, ignored: &Path| {
            let is_file_for_folder = added.starts_with(ignored) && !self.repository.join(ignored).is_dir();
            let is_there = added.starts_with(ignored) && self.repository.join(added).symlink_metadata().is_ok();
            ignored.starts_with(added) || is_file_for_folder || is_there
        };
        let added = git::added(&self.repository, "HEAD", merged)?;
        let clashing = added.iter().filter(|added| ignored.iter().any(|ignored| is_in_the_way(added, ignored)));
        let clashing: Vec<_> = clashing.map(|path| path.display()).collect();
        if clashing.is_empty() {
            return Ok(());
        }
        Err(Error::Conflict(format!(
            "merging would replace files in {} that git ignores, so nothing was changed; move these away first:{}",
            self.repository.display(),
            listed(&clashing)
        )))
    }

    /// Merges into the base branch, and gives the number of commits. A conflict is found before anything is touched.
    pub fn merge(&self) -> Result<usize> {
        let commits = self.must_be_clean("it cannot be merged")?.unmerged.len();
        let [base, _] = self.refs();
        if commits == 0 {
            return Ok(0);
        }
        if git(&self.repository, &["symbolic-ref", "HEAD"]).ok() != Some(base.clone()) {
            return Err(Error::Conflict(format!("check out `{}` in {} first", self.base, self.repository.display())));
        }
        let head = git(&self.path, &["rev-parse", "HEAD"])?;
        let trial =
            output(&mut command(&self.repository, &["merge-tree", "--write-tree", "--name-only", &base, &head]))?;
        let report = String::from_utf8_lossy(&trial.stdout);
        if trial.status.code() == Some(1) {
            let files: Vec<_> = report.lines().skip(1).take_while(|line| !line.is_empty()).collect();
            return Err(Error::Conflict(format!(
                "merging would conflict in {}, so nothing was changed; merge `{}` into the worktree and settle it there",
                files.join(", "),
                self.base
            )));
        }
        // A git too old for the trial gives no merged tree.
        self.must_spare_ignored(report.lines().next().filter(|_| trial.status.success()).unwrap_or(&head))?;
        let is_merging = || git(&self.repository, &["rev-parse", "--verify", "MERGE_HEAD"]).is_ok();
        let was_merging = is_merging();
        let message = format!("Merge branch '{}'", self.branch);
        git(&self.repository, &["merge", "--no-edit", "-m", &message, &head]).map(|_| commits).inspect_err(|_| {
            // A hook refused it.
            if !was_merging && is_merging() {
                git(&self.repository, &["merge", "--abort"]).ok();
            }
        })
    }

    /// What no commit holds and no tool would make again, from the worktree's folder.
    fn unsaved(&self) -> Result<Vec<PathBuf>> {
        if !self.path.exists() {
            return Ok(Vec::new());
        }
        let mut paths = [git::ignored(&self.path)?, git::overlooked(&self.path)?].concat();
        paths.retain(|path| self.path.join(path).symlink_metadata().is_ok());
        // A cache may have its own `.gitignore`, and then git lists its files one by one.
        let is_built = |path: &Path| {
            let mut folders = path.ancestors().filter(|folder| !folder.as_os_str().is_empty());
            folders.any(|folder| is_build_folder(&self.path.join(folder)))
        };
        paths.retain(|path| !is_built(path));
        Ok(paths)
    }

    /// Removes the worktree and its branch. Its ignored files move to `keep_in`, and are listed in the answer.
    pub(crate) fn remove(&self, keep_in: &Path) -> Result<String> {
        let unmerged = self.must_be_clean("removing it would lose work")?.unmerged;
        if !unmerged.is_empty() {
            let commits = listed(&unmerged);
            return Err(Error::Conflict(format!(
                "`{}` lacks these commits, which removing the worktree would lose; merge first:{commits}",
                self.base
            )));
        }
        let unsaved = self.unsaved()?;
        let removed = unsaved
            .iter()
            .try_for_each(|path| move_to(&self.path.join(path), &keep_in.join(path)))
            .and_then(|()| text(command(&self.repository, &["worktree", "remove"]).arg(&self.path)));
        if let Err(error) = removed {
            // The worktree stays, so it gets back what has been moved. What cannot go back is still safe where it is.
            for path in unsaved.iter().filter(|path| keep_in.join(path).symlink_metadata().is_ok()) {
                move_to(&keep_in.join(path), &self.path.join(path)).ok();
            }
            return Err(error);
        }
        git(&self.repository, &["branch", "-D", &self.branch])?;

        let mut said = format!("Removed its worktree and the branch {}.", self.branch);
        if !unsaved.is_empty() {
            let names: Vec<_> = unsaved.iter().map(|path| path.display()).collect();
            said += &format!(" Its files that git ignores are now in {}:{}", keep_in.display(), listed(&names));
        }
        Ok(said)
    }
}
