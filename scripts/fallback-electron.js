/** The electron-builder options for the fallback Electron, if `setup.js` has installed it. */
export const fallbackElectronConfig = process.env.ELECTRON_OVERRIDE_DIST_PATH && {
  electronDist: process.env.ELECTRON_OVERRIDE_DIST_PATH,
  electronVersion: `${process.env.ELECTRON_MAJOR_VER}.0.0`,
};
