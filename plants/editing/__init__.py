"""Changes to a document that take more than one plain edit. The API and the editor share them."""

import plants.nodes  # noqa: F401  (registers the kinds that the edits add)
