// The empty app that Satchel is measured against.
const { app, BrowserWindow, session } = require('electron');

app.setPath('userData', process.env.SATCHEL_DATA_DIR);
void app.whenReady().then(() => {
  // As in Satchel. Left on, the spell checker would download a dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
  session.defaultSession.setSpellCheckerEnabled(false);
  void new BrowserWindow({ width: 1160, height: 800 }).loadFile('index.html');
});
