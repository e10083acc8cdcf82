import { Check, CircleAlert, LoaderCircle } from "lucide-react";
import { useStore } from "zustand";
import type { Draft } from "../api/draft";
import { Button } from "./Button";
import { sentence } from "./format";
import { Notice } from "./Notice";

/** Says why a draft is not saved, and offers the ways on. */
export function DraftNotice<T>({ draft, noun }: { draft: Draft<T>; noun: string }) {
  const status = useStore(draft.store, (state) => state.status);
  const error = useStore(draft.store, (state) => state.error);
  if (status === "conflict") {
    const actions = (
      <>
        <Button small onClick={() => draft.takeTheirs()}>
          Take the other version
        </Button>
        <Button small look="primary" onClick={() => draft.keepMine()}>
          Keep mine
        </Button>
      </>
    );
    return (
      <Notice tone="warn" actions={actions}>
        This {noun} was changed elsewhere, so your edits are not saved yet.
      </Notice>
    );
  }
  if (status === "saved" || !error) return null;
  return (
    <Notice
      tone="bad"
      actions={
        <Button small onClick={() => draft.save()}>
          Try again
        </Button>
      }
    >
      Your edits are not saved. {sentence(error)}
    </Notice>
  );
}

export function SaveState<T>({ draft }: { draft: Draft<T> }) {
  const status = useStore(draft.store, (state) => state.status);
  const isStuck = status === "conflict" || status === "refused";
  return (
    <span className="save-state" role="status">
      {status === "saved" ? (
        <Check />
      ) : isStuck ? (
        <CircleAlert className="is-bad" />
      ) : (
        <LoaderCircle className="spin" />
      )}
      {status === "saved" ? "Saved" : isStuck ? "Not saved" : "Saving"}
    </span>
  );
}
