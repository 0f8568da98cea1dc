/** The content-hashed name of the lazily loaded bundle, which the build writes into the loader. */
declare const PANEL_FILE: string;

/** True in the loader of a domain with signed users. The others do not carry the code for their tokens. */
declare const SIGNED: boolean;

declare module "*.css" {
  const text: string;
  export default text;
}
