title: Chef, cook and critic
description: A chef plans a dish, a cook writes it into the repository and a critic judges it, twice over.
inputHint: The dish
