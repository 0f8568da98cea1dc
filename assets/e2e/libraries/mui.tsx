/** @jsxImportSource react */
import * as M from "@mui/material";
import { useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import * as shop from "./order.ts";

const { update } = shop;

const choices = (names: string[]) =>
  names.map((name) => (
    <M.MenuItem key={name} value={name}>
      {name}
    </M.MenuItem>
  ));

function App() {
  const order = useSyncExternalStore(shop.subscribe, () => globalThis.order);
  const [menu, setMenu] = useState<Element | null>(null);
  const [toast, setToast] = useState(false);
  const save = () => {
    update({ saves: order.saves + 1 });
    setToast(!!order.customer);
  };
  const choose = (action: string) => {
    update({ action });
    setMenu(null);
  };
  return (
    <>
      <M.Tabs value={order.tab} onChange={(_, tab) => update({ tab })}>
        {shop.tabs.map((tab) => (
          <M.Tab key={tab} value={tab} label={tab} />
        ))}
      </M.Tabs>
      <M.Box component="form" sx={{ display: "grid", gridTemplateColumns: "1fr 1fr", gap: 2, my: 2 }}>
        <M.TextField
          required
          label="Customer"
          value={order.customer}
          error={shop.lacksCustomer()}
          helperText={shop.lacksCustomer() && "Enter a customer"}
          onChange={(event) => update({ customer: event.target.value })}
        />
        <M.TextField type="password" label="Portal password" onChange={(e) => update({ password: e.target.value })} />
        <M.TextField select label="Country" value={order.country} onChange={(e) => update({ country: e.target.value })}>
          {choices(shop.countries)}
        </M.TextField>
        <M.FormControl>
          <M.InputLabel id="tags">Tags</M.InputLabel>
          <M.Select multiple labelId="tags" value={order.tags} onChange={(e) => update({ tags: e.target.value as [] })}>
            {choices(shop.tags)}
          </M.Select>
        </M.FormControl>
        <M.Autocomplete
          options={shop.cities}
          value={order.city || null}
          onChange={(_, city) => update({ city: city ?? "" })}
          renderInput={(params) => <M.TextField {...params} label="City" />}
        />
        <M.TextField type="date" label="Delivery date" onChange={(event) => update({ date: event.target.value })} />
        <M.FormControlLabel
          label="Urgent"
          control={<M.Checkbox checked={order.urgent} onChange={(_, urgent) => update({ urgent })} />}
        />
        <div>
          <M.Button onClick={save}>Save</M.Button>
          <M.Button aria-haspopup="true" aria-expanded={!!menu} onClick={(event) => setMenu(event.currentTarget)}>
            Actions
          </M.Button>
        </div>
      </M.Box>
      <M.Menu anchorEl={menu} open={!!menu} onClose={() => setMenu(null)}>
        {shop.actions.map((action) => (
          <M.MenuItem key={action} onClick={() => choose(action)}>
            {action}
          </M.MenuItem>
        ))}
      </M.Menu>
      <M.Table size="small">
        <M.TableHead>
          <M.TableRow>
            <M.TableCell>Name</M.TableCell>
            <M.TableCell>Total</M.TableCell>
            <M.TableCell />
          </M.TableRow>
        </M.TableHead>
        <M.TableBody>
          {shop.remaining().map((name) => (
            <M.TableRow key={name}>
              <M.TableCell>{name}</M.TableCell>
              <M.TableCell>{name.length}0 €</M.TableCell>
              <M.TableCell>
                <M.Button onClick={() => update({ asking: name })}>Delete</M.Button>
              </M.TableCell>
            </M.TableRow>
          ))}
        </M.TableBody>
      </M.Table>
      <M.Dialog open={!!order.asking} onClose={() => update({ asking: "" })}>
        <M.DialogTitle>Delete order?</M.DialogTitle>
        <M.DialogContent>This cannot be undone.</M.DialogContent>
        <M.DialogActions>
          <M.Button onClick={() => update({ asking: "" })}>Cancel</M.Button>
          <M.Button onClick={shop.confirmDelete}>Confirm</M.Button>
        </M.DialogActions>
      </M.Dialog>
      <M.Snackbar open={toast} autoHideDuration={1500} onClose={() => setToast(false)} message="Order saved" />
    </>
  );
}

update({});
createRoot(shop.root()).render(<App />);
