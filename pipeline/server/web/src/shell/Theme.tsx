import { Check, Monitor, Moon, Sun } from "lucide-react";
import { useState } from "react";
import { Menu, MenuItem } from "../ui/Menu";

const KEY = "twe.theme";
const SYSTEM = { name: "System", scheme: "light dark", Icon: Monitor };
const THEMES = [{ name: "Light", scheme: "light", Icon: Sun }, { name: "Dark", scheme: "dark", Icon: Moon }, SYSTEM];

/** Applies the stored theme, and gives it. */
export function applyTheme() {
  const theme = THEMES.find(({ name }) => name === localStorage.getItem(KEY)) ?? SYSTEM;
  document.documentElement.style.colorScheme = theme.scheme;
  return theme;
}

export function ThemeMenu() {
  const [theme, setTheme] = useState(applyTheme);
  const choose = (name: string) => {
    localStorage.setItem(KEY, name);
    setTheme(applyTheme());
  };
  const trigger = (
    <button className="button quiet square" aria-label="Theme" title="Theme">
      <theme.Icon />
    </button>
  );
  return (
    <Menu trigger={trigger} align="end">
      {THEMES.map(({ name, Icon }) => (
        <MenuItem
          key={name}
          icon={<Icon />}
          title={name}
          aside={name === theme.name && <Check />}
          onSelect={() => choose(name)}
        />
      ))}
    </Menu>
  );
}
