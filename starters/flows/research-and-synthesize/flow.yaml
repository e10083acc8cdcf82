title: Research and synthesize
description: Two agents research side by side, then a third compares their reports and recommends.
inputHint: The question to research
