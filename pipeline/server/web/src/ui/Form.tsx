import { cloneElement, useId, useState, type ComponentProps, type ReactElement, type ReactNode } from "react";
import { Button } from "./Button";
import { classes, messageOf } from "./format";
import { Notice } from "./Notice";

interface FormProps {
  verb: string;
  icon?: ComponentProps<typeof Button>["icon"];
  disabled?: boolean;
  className?: string;
  /** What it throws is shown in the form. */
  onSubmit: () => Promise<unknown>;
  /** More controls, before the main button. */
  others?: ReactNode;
  children: ReactNode;
}

export function Form({ verb, icon, disabled, className, onSubmit, others, children }: FormProps) {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  const submit = () => {
    if (state.isBusy || disabled) return;
    setState({ isBusy: true });
    onSubmit().then(
      () => setState({}),
      (error: unknown) => setState({ error: messageOf(error) }),
    );
  };
  return (
    <form
      className={classes("stack", className)}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        submit();
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
      }}
    >
      {children}
      {state.error && <Notice tone="bad">{state.error}</Notice>}
      <footer className="actions">
        {others}
        <Button type="submit" look="primary" icon={icon} isBusy={state.isBusy} disabled={disabled}>
          {verb}
        </Button>
      </footer>
    </form>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** The props that tie an input, a text area or a select to a value. */
export const bind = (value: string | number, set: (value: string) => void) => ({
  value,
  onChange: (event: { target: { value: string } }) => set(event.target.value),
});

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

interface ChoiceProps<T> {
  label: string;
  /** The label is only for screen readers. */
  isBare?: boolean;
  options: readonly (readonly [T, string])[];
  value: T;
  onChange: (value: T) => void;
}

/** A few options side by side. They are radio buttons, so the arrow keys work. */
export function Choice<T>({ label, isBare, options, value, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div className="field">
      {!isBare && <span className="label">{label}</span>}
      <div className="choice" role="radiogroup" aria-label={label}>
        {options.map(([option, text]) => (
          <label key={text}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {text}
          </label>
        ))}
      </div>
    </div>
  );
}
