title: Build and review
description: An agent makes the change. Once you approve, a second agent reviews it.
inputHint: The change to make
worktree: true
