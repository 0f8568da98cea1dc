/** Changes tells whether the page differs from when it was last marked. It stops watching at the first change. */
export class Changes {
  private address = "";
  private readonly observer = new MutationObserver(() => {
    this.address = "";
    this.observer.disconnect();
  });

  mark(): void {
    this.address = location.href;
    this.observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  get seen(): boolean {
    return this.address !== location.href;
  }
}
