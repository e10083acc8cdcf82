// A flow that needs no agent, no key and no download, so that anyone can get to a video.

import type { Flow } from "../api/types";
import { COLUMN } from "../flows/layout";

const SCRIPT = `{
  "title": "My first video",
  "music": "upbeat",
  "scenes": [
    {
      "id": "hello",
      "duration": 2.5,
      "layers": [
        { "type": "icon", "name": "🎬" },
        // Change these words, and watch the frame follow.
        { "type": "text", "style": "title", "text": "This is **your** video" }
      ]
    },
    {
      "id": "steps",
      "duration": 4,
      "transition": "slide-left",
      "layers": [
        { "type": "text", "style": "heading", "text": "Three steps" },
        { "type": "list", "items": ["Write a script", "Review the draft", "Approve it"] }
      ]
    }
  ]
}`;

export const SAMPLE: Flow = {
  title: "My first video",
  description: "A typed script, its preview and the video. It needs no agent.",
  steps: [
    { id: "script", title: "Script", type: "text", prompt: SCRIPT, position: [0, 0] },
    { id: "preview", title: "Preview", type: "preview", inputs: ["script"], position: [COLUMN, 0] },
    { id: "video", title: "Final video", type: "video", inputs: ["preview"], approve: true, position: [2 * COLUMN, 0] },
  ],
};
