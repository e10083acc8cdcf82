import * as Radix from "@radix-ui/react-dropdown-menu";
import type { ComponentProps, ReactNode } from "react";
import { attempt } from "./toasts";

interface MenuProps extends Pick<ComponentProps<typeof Radix.Root>, "open" | "onOpenChange"> {
  trigger: ReactNode;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children, ...control }: MenuProps) {
  return (
    <Radix.Root modal={false} {...control}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="menu" align={align} sideOffset={6} collisionPadding={12} loop>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ItemProps {
  icon?: ReactNode;
  title: string;
  detail?: ReactNode;
  aside?: ReactNode;
  disabled?: boolean;
  onSelect: () => unknown;
}

export function MenuItem({ icon, title, detail, aside, disabled, onSelect }: ItemProps) {
  return (
    <Radix.Item className="menu-item" textValue={title} disabled={disabled} onSelect={() => void attempt(onSelect)}>
      {icon}
      <span className="lines">
        <span className="clipped">{title}</span>
        {detail && <small>{detail}</small>}
      </span>
      {aside}
    </Radix.Item>
  );
}

export function MenuGroup({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <Radix.Group className="menu-group" aria-label={label}>
      {label && <Radix.Label className="menu-label">{label}</Radix.Label>}
      {children}
    </Radix.Group>
  );
}
