/** @jsxImportSource react */
import * as A from "antd";
import { useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import * as shop from "./order.ts";

const { update } = shop;

const options = (names: string[]) => names.map((value) => ({ value, label: value }));
const items = (names: string[]) => names.map((key) => ({ key, label: key }));

const columns = [
  { title: "Name", dataIndex: "key" },
  { title: "Total", render: ({ key }: { key: string }) => `${key.length}0 €` },
  { render: ({ key }: { key: string }) => <A.Button onClick={() => update({ asking: key })}>Delete</A.Button> },
];

function App() {
  const order = useSyncExternalStore(shop.subscribe, () => globalThis.order);
  const [message, toasts] = A.message.useMessage();
  return (
    <>
      {toasts}
      <A.Tabs activeKey={order.tab} items={items(shop.tabs)} onChange={(tab) => update({ tab })} />
      <A.Form
        initialValues={shop.blank}
        style={{ display: "grid", gridTemplateColumns: "1fr 1fr", columnGap: 16 }}
        onValuesChange={({ day, ...change }) => update(day ? { date: day.format("YYYY-MM-DD") } : change)}
        onFinish={() => message.success("Order saved", 1.5)}
      >
        <A.Form.Item name="customer" label="Customer" rules={[{ required: true, message: "Enter a customer" }]}>
          <A.Input />
        </A.Form.Item>
        <A.Form.Item name="password" label="Portal password">
          <A.Input.Password />
        </A.Form.Item>
        <A.Form.Item name="country" label="Country">
          <A.Select options={options(shop.countries)} />
        </A.Form.Item>
        <A.Form.Item name="tags" label="Tags">
          <A.Select mode="multiple" options={options(shop.tags)} />
        </A.Form.Item>
        <A.Form.Item name="city" label="City">
          <A.AutoComplete options={options(shop.cities)} showSearch={{ filterOption: true }} />
        </A.Form.Item>
        <A.Form.Item name="day" label="Delivery date">
          <A.DatePicker />
        </A.Form.Item>
        <A.Form.Item name="urgent" valuePropName="checked">
          <A.Checkbox>Urgent</A.Checkbox>
        </A.Form.Item>
        <A.Space>
          <A.Button htmlType="submit" onClick={() => update({ saves: order.saves + 1 })}>
            Save
          </A.Button>
          <A.Dropdown
            trigger={["click"]}
            menu={{ items: items(shop.actions), onClick: ({ key }) => update({ action: key }) }}
          >
            <A.Button>Actions</A.Button>
          </A.Dropdown>
        </A.Space>
      </A.Form>
      <A.Table size="small" columns={columns} dataSource={items(shop.remaining())} />
      <A.Modal
        title="Delete order?"
        okText="Confirm"
        open={!!order.asking}
        afterOpenChange={(open) => document.body.toggleAttribute("data-opened", open)}
        onOk={shop.confirmDelete}
        onCancel={() => update({ asking: "" })}
      >
        This cannot be undone.
      </A.Modal>
    </>
  );
}

update({});
createRoot(shop.root()).render(<App />);
