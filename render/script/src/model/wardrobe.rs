//! The names of what is drawn in `assets/cast` and `assets/sets`.

keywords! {
    /// The built-in characters. `twe cast` draws them.
    pub enum Look {
        /// Chosen from the id: "grandma" is an elder, "cat" a cat, and most names a woman or a man.
        Auto = "auto",
        Woman = "woman",
        Man = "man",
        Kid = "kid" | "child",
        Elder = "elder",
        Robot = "robot",
        Cat = "cat",
        Dog = "dog",
        Alien = "alien",
    }
}

keywords! {
    /// Skin tones.
    pub enum SkinTone {
        Pale = "pale",
        Fair = "fair" | "light",
        Olive = "olive",
        Tan = "tan" | "medium",
        Brown = "brown",
        Dark = "dark",
    }
}

keywords! {
    /// Hairstyles.
    pub enum Hair {
        Short = "short",
        Quiff = "quiff",
        Spiky = "spiky",
        Curly = "curly",
        Afro = "afro",
        Bob = "bob",
        Long = "long",
        Ponytail = "ponytail",
        Pigtails = "pigtails",
        Bun = "bun",
        Balding = "balding",
        None = "none" | "bald",
    }
}

keywords! {
    /// Hair colours.
    pub enum HairColor {
        Black = "black",
        Brown = "brown",
        Auburn = "auburn",
        Ginger = "ginger" | "red",
        Blond = "blond" | "blonde",
        Grey = "grey" | "gray",
        White = "white",
    }
}

keywords! {
    /// Outfits. Any look can wear any of them.
    pub enum Clothes {
        TShirt = "t-shirt",
        Shirt = "shirt",
        Sweater = "sweater",
        Hoodie = "hoodie",
        Jacket = "jacket",
        Suit = "suit",
        Dress = "dress",
        Cardigan = "cardigan",
        Overalls = "overalls",
        LabCoat = "lab-coat",
        Spacesuit = "spacesuit",
    }
}

keywords! {
    /// Things to wear.
    pub enum Accessory {
        Glasses = "glasses",
        Sunglasses = "sunglasses",
        Beard = "beard",
        Moustache = "moustache" | "mustache",
        Freckles = "freckles",
        Earrings = "earrings",
        Cap = "cap",
        Beanie = "beanie",
        Crown = "crown",
        Headphones = "headphones",
        Scarf = "scarf",
        BowTie = "bow-tie",
    }
}

keywords! {
    /// Illustrated places, for a scene's `background`.
    pub enum Set {
        Office = "office",
        Kitchen = "kitchen",
        LivingRoom = "living-room",
        Classroom = "classroom",
        Street = "street",
        Park = "park",
        Space = "space",
        Stage = "stage",
    }
}
