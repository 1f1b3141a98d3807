// Fills the toolbar popup.
