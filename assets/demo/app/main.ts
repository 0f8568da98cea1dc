// The permit desk's behaviour. Each part looks for its own markup and does nothing on a page without it.
import { wireDialogs } from "./dialog.ts";
import { wireForms } from "./form.ts";
import { wireList } from "./list.ts";
import { wireMenu } from "./menu.ts";
import { wireParcels } from "./parcel.ts";
import { wireTabs } from "./tabs.ts";
import { showPendingToast } from "./toast.ts";

wireMenu();
wireTabs();
wireDialogs();
wireForms();
wireList();
wireParcels();
showPendingToast();
