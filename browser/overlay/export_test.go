package overlay

const ExtensionID = extensionID
