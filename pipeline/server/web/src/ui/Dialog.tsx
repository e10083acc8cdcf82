import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode, type SyntheticEvent } from "react";
import { createPortal } from "react-dom";
import { create } from "zustand";
import { Button } from "./Button";
import { classes } from "./format";

/** React's events cross a portal, and would reach the node that opened the dialog. */
export const keepInside = (event: SyntheticEvent) => event.stopPropagation();

interface Props {
  title: string;
  width?: "wide" | "full";
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, width, onClose, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    // Closing it gives the focus back.
    return () => dialog?.close();
  }, []);
  const cancel = (event: SyntheticEvent) => {
    // A file picker's cancel bubbles up too.
    if (event.target === element.current) onClose();
  };
  return createPortal(
    <dialog
      ref={element}
      className={classes("dialog", width)}
      aria-labelledby={heading}
      onCancel={cancel}
      onClick={keepInside}
      onKeyDown={keepInside}
      onDrop={keepInside}
    >
      <header>
        <h2 id={heading} className="clipped">
          {title}
        </h2>
        <Button icon={X} label="Close" look="quiet" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>,
    document.body,
  );
}

interface Question {
  title: string;
  text: string;
  /** The last is the main one. */
  answers: string[];
  isDangerous?: boolean;
}

const useQuestion = create<{ open?: Question & { settle: (answer?: string) => void } }>(() => ({}));

/** Gives the answer that was chosen, or nothing. */
export const ask = (question: Question) =>
  new Promise<string | undefined>((settle) => useQuestion.setState({ open: { ...question, settle } }));

export const confirmed = async (title: string, text: string, verb: string) =>
  (await ask({ title, text, answers: [verb], isDangerous: true })) === verb;

export function Questions() {
  const { open } = useQuestion();
  if (!open) return null;
  const choose = (answer?: string) => {
    useQuestion.setState({ open: undefined });
    open.settle(answer);
  };
  const main = open.isDangerous ? "danger" : "primary";
  return (
    <Dialog title={open.title} onClose={choose}>
      <p className="muted">{open.text}</p>
      <footer className="actions">
        <Button data-autofocus onClick={() => choose()}>
          Cancel
        </Button>
        {open.answers.map((answer) => (
          <Button key={answer} look={answer === open.answers.at(-1) ? main : undefined} onClick={() => choose(answer)}>
            {answer}
          </Button>
        ))}
      </footer>
    </Dialog>
  );
}
