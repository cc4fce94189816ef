// Loaded before the app: prints each native message box, and presses the next button of ANSWERS.
const { dialog } = require('electron');

const answers = JSON.parse(process.env.ANSWERS);

dialog.showMessageBox = async ({ message, buttons }) => {
  console.log(`dialog ${JSON.stringify({ message, buttons })}`);
  return { response: buttons.indexOf(answers.shift() ?? 'Quit') };
};
