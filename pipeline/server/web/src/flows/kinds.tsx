import { Bot, Clapperboard, Image, ScanEye, Type } from "lucide-react";
import type { Mode, StepKind, StepType } from "../api/types";

/** The server gives each type's label and wires; these are its looks and its words. */
export const KINDS = {
  agent: {
    Icon: Bot,
    about: "A task for an agent, with all earlier results.",
    blank: "No prompt yet",
  },
  text: { Icon: Type, about: "Text that you type, or that an agent writes from a prompt.", blank: "No text yet" },
  image: { Icon: Image, about: "One to four images for later steps to look at.", blank: "Drop up to four images here" },
  preview: {
    Icon: ScanEye,
    about: "Checks a script, and makes a contact sheet and a draft.",
    blank: "The contact sheet shows here",
  },
  video: { Icon: Clapperboard, about: "The finished video, with its sound.", blank: "The video plays here" },
} satisfies Record<StepType, unknown>;

export const MODES: Record<Mode, { label: string; about: string }> = {
  board: { label: "On the board", about: "A free agent claims the task." },
  oneshot: { label: "One call", about: "A model answers once." },
  chat: { label: "Chat", about: "You reply until you click Complete." },
  headless_agent: { label: "Headless agent", about: "A command agent works by itself." },
  interactive_agent: { label: "Interactive agent", about: "A command agent works with you in tmux." },
};

export const kindOf = (kinds: StepKind[], type: StepType) => kinds.find((kind) => kind.type === type) as StepKind;

export function KindIcon({ kind }: { kind: StepKind }) {
  const { Icon } = KINDS[kind.type];
  return (
    <span className={`kind-icon wire-${kind.putsOut}`}>
      <Icon />
    </span>
  );
}
