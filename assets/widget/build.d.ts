/** The content-hashed name of the lazily loaded bundle, which the build writes into the loader. */
declare const PANEL_FILE: string;

declare module "*.css" {
  const text: string;
  export default text;
}
