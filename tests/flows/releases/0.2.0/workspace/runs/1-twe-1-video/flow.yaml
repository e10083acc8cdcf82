title: TWE-1 Video
description: "A short animated skit or explainer from your idea, with previews, sound and a caption."
inputHint: "The video's subject"
