// Loaded before the app: each save dialog takes the name that it suggests, in SAVE_FOLDER.
const path = require('node:path');
const { dialog } = require('electron');

dialog.showSaveDialog = async ({ defaultPath }) => ({
  canceled: false,
  filePath: path.join(process.env.SAVE_FOLDER, path.basename(defaultPath)),
});
