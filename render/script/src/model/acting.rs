//! What a beat can have a character feel and do.

keywords! {
    /// A character's mood: their face and their posture.
    pub enum CharacterMood {
        Neutral = "neutral",
        Happy = "happy",
        Excited = "excited",
        Sad = "sad",
        Angry = "angry",
        Worried = "worried",
        Shocked = "shocked" | "surprised",
        Suspicious = "suspicious",
        Smug = "smug",
        Tired = "tired",
        Confused = "confused",
        Embarrassed = "embarrassed",
    }
}

keywords! {
    /// A movement of the arms and head, which lasts for its beat or, if that is long, for a few seconds.
    pub enum Gesture {
        Wave = "wave",
        /// At whoever they are talking to, or at the scene's layers.
        Point = "point",
        Shrug = "shrug",
        ThumbsUp = "thumbs-up",
        Facepalm = "facepalm",
        Nod = "nod",
        ShakeHead = "shake-head",
        Think = "think",
        Cheer = "cheer",
        ArmsCrossed = "arms-crossed",
        HandsOnHips = "hands-on-hips",
        /// An open hand, offered.
        Explain = "explain",
    }
}

keywords! {
    /// A movement of the whole character.
    pub enum Action {
        /// Walks in from the nearer side to `to`. The others make room.
        Enter = "enter" | "enters",
        /// Walks out on the side that `to` names, or else the nearer one.
        Exit = "exit" | "exits" | "leave" | "leaves",
        /// Walks to `to`, or else across the stage.
        Walk = "walk" | "walks",
        /// Jumps on the spot.
        Jump = "jump" | "jumps",
    }
}

keywords! {
    /// A place on the stage, as the viewer sees it.
    pub enum StagePlace {
        Left = "left",
        Center = "center" | "centre" | "middle",
        Right = "right",
    }
}
