import { KeyRound } from "lucide-react";
import { useState } from "react";
import { hasStatus, signIn } from "../api/client";
import { Field, Form, bind } from "../ui/Form";
import { Command, Empty } from "../ui/Notice";

export function SignIn() {
  const [pasted, setPasted] = useState("");
  const submit = () =>
    signIn(encodeURIComponent(pasted.trim().replace(/^.*#token=/, ""))).catch((error: unknown) => {
      throw hasStatus(error, 401) ? new Error("That is not this workspace’s token.") : error;
    });
  return (
    <Empty icon={KeyRound} title="Open twe from its start-up link">
      <p>This browser does not have the workspace’s token. The link that this command prints carries it.</p>
      <Command>twe serve</Command>
      <Form verb="Open" onSubmit={submit} className="sign-in">
        <Field label="Link or token" hint="The token is also in the workspace’s .twe/token file.">
          <input type="password" autoComplete="off" required {...bind(pasted, setPasted)} />
        </Field>
      </Form>
    </Empty>
  );
}
