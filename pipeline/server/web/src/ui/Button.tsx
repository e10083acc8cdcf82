import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { useState, type ComponentProps } from "react";
import { classes } from "./format";
import { attempt } from "./toasts";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  look?: "primary" | "quiet" | "danger" | "approve";
  small?: boolean;
  isBusy?: boolean;
  /** While its promise is pending the button spins and takes no click; a failure is shown. */
  onClick?: () => unknown;
}

export function Button({ icon: Icon, label, look, small, isBusy, onClick, className, children, ...rest }: Props) {
  const [isPending, setPending] = useState(false);
  const spins = isPending || isBusy;
  const click = async () => {
    const result = onClick?.();
    if (!(result instanceof Promise)) return;
    setPending(true);
    await result.finally(() => setPending(false));
  };
  return (
    <button
      type="button"
      className={classes("button", look, small && "small", !children && "square", className)}
      aria-label={label}
      title={label}
      aria-busy={spins}
      onClick={() => spins || void attempt(click)}
      {...rest}
    >
      {spins ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children && <span className="clipped">{children}</span>}
    </button>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return <Button icon={isCopied ? Check : Copy} label={label} look="quiet" small onClick={copy} />;
}
