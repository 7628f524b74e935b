/** One key of a config, as a row of a form. Each change is saved when its field or window is left. */

import clsx from "clsx";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "@/api/call";
import { guardClose } from "@/api/desktop";
import type { ConfigScope, JsonValue } from "@/api/generated";
import { refresh, useRead, useTask } from "@/api/queries";
import { FieldRow, Input, Switch, TextArea } from "@/components/Fields";
import { NextStep } from "@/components/NextStep";
import { Prose } from "@/components/Prose";
import { toastError } from "@/components/Toasts";
import { limit, lines } from "./parse";

const operations = {
  project: { read: "config", set: "setConfig" },
  machine: { read: "machineConfig", set: "setMachineConfig" },
} as const;

export interface Key {
  /** Such as `limits.maxTurns`. */
  name: string;
  label: string;
  scope?: ConfigScope;
  /** Follows the schema's description. */
  note?: string;
}

type Rule = {
  description?: string;
  type?: string | string[];
  default?: JsonValue;
  properties?: Record<string, Rule>;
};
type Save = (value: JsonValue, done?: () => void) => void;

interface SettingProps extends Key {
  stacked?: boolean;
  /** What has been typed and not yet saved. */
  unsaved?: JsonValue;
  children(id: string, save: Save): ReactNode;
}

function useRule({ name, scope = "project" }: Key): Rule | undefined {
  const schema = useRead("configSchema", { scope }).data as Rule | undefined;
  return name.split(".").reduce((rule, part) => rule?.properties?.[part], schema);
}

let lastSave: Promise<unknown> = Promise.resolve();

/** Saves are made in the order of the clicks, so that the last click is the one that stays. */
function inOrder(save: () => Promise<unknown>) {
  lastSave = lastSave.then(save, save);
  return lastSave;
}

export function Setting(props: SettingProps) {
  const { name, label, scope = "project", note, stacked, unsaved, children } = props;
  const rule = useRule(props);
  const { read, set } = operations[scope];
  const row = useRef<HTMLSpanElement>(null);
  const task = useTask(
    (value: JsonValue) =>
      inOrder(() => call(set, { key: name, value, label })).then(() => refresh(read)),
    { inline: true },
  );
  const save: Save = (value, done) =>
    // The field may have been left for another tab, and then it cannot show the error.
    task.mutateAsync(value).then(done, (error) => row.current || toastError(error));
  const mayClose = useEffectEvent(async () => {
    // The guard outlasts a save by a moment.
    if (unsaved === undefined) return true;
    // A value that is refused keeps the window open once, so that the reason can be read.
    return task.mutateAsync(unsaved).then(
      () => true,
      () => task.isError,
    );
  });
  const isUnsaved = unsaved !== undefined;
  useEffect(() => (isUnsaved ? guardClose(() => mayClose()) : undefined), [isUnsaved]);
  const hint = (
    <span ref={row}>
      {task.error ? (
        <span role="alert" className="text-bad">
          <Prose>{task.error.message}</Prose> <NextStep error={task.error} />
        </span>
      ) : (
        <Prose>{[rule?.description, note].filter(Boolean).join(" ")}</Prose>
      )}
      {isUnsaved && <span className="ml-1.5 font-medium text-warn">Not saved yet.</span>}
    </span>
  );
  return (
    <FieldRow label={label} hint={hint} stacked={stacked}>
      {(id) => children(id, save)}
    </FieldRow>
  );
}

interface TypedProps extends Key {
  value: string;
  parse(text: string): JsonValue;
  shape: "number" | "line" | "lines";
  placeholder: string;
}

export function TypedSetting({ value, parse, shape, placeholder, ...key }: TypedProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const text = typed ?? value;
  return (
    <Setting
      {...key}
      stacked={shape !== "number"}
      unsaved={typed === null ? undefined : parse(typed)}
    >
      {(id, save) => {
        const commit = () =>
          typed !== null &&
          save(parse(typed), () => setTyped((now) => (now === typed ? null : now)));
        const field = {
          id,
          placeholder,
          value: text,
          onBlur: commit,
          onChange: (event: { target: { value: string } }) => setTyped(event.target.value),
        };
        return shape === "lines" ? (
          <TextArea
            {...field}
            spellCheck={false}
            rows={Math.max(2, text.split("\n").length)}
            className="font-mono text-sm/5"
          />
        ) : (
          <Input
            {...field}
            className={clsx(shape === "number" && "w-32 shrink-0 text-right tabular-nums")}
            onKeyDown={(event) => event.key === "Enter" && commit()}
          />
        );
      }}
    </Setting>
  );
}

export function NumberSetting({ value, ...key }: Key & { value: number | null }) {
  const text = value?.toLocaleString("en-US", { maximumFractionDigits: 10 }) ?? "";
  const rule = useRule(key);
  // Where there is always a number, an empty field means the usual one.
  const usual = rule?.type?.includes("null") ? null : (rule?.default ?? null);
  const placeholder = usual === null ? "No limit" : String(usual);
  return (
    <TypedSetting
      {...key}
      shape="number"
      placeholder={placeholder}
      value={text}
      parse={(text) => limit(text) ?? usual}
    />
  );
}

export function LinesSetting({ value, ...key }: Key & { value: string[]; placeholder: string }) {
  return (
    <TypedSetting
      note="One on each line."
      {...key}
      shape="lines"
      value={value.join("\n")}
      parse={lines}
    />
  );
}

export function SwitchSetting({ value, ...key }: Key & { value: boolean }) {
  return (
    <Setting {...key}>
      {(id, save) => <Switch id={id} checked={value} onCheckedChange={(on) => save(on)} />}
    </Setting>
  );
}
