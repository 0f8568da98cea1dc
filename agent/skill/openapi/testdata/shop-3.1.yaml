openapi: 3.1.0
info: {title: Shop, version: 1}
servers:
  - url: https://{stage}.example.org/v1/
    variables: {stage: {default: shop}}
security: [{bearer: []}]
paths:
  /orders:
    get:
      operationId: listOrders
      tags: [orders]
      summary: List orders.
      description: "Newest first.<br>Takes {{tool:x}} literally."
      parameters:
        - {name: state, in: query, schema: {type: [string, "null"], enum: [open, no, null]}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: filter, in: query, style: deepObject, schema: {properties: {since: {type: string, format: date}}}}
        - {name: X-Tenant, in: header, required: true, schema: {type: string}}
        - {name: theme, in: cookie, schema: {type: string}}
      responses:
        200: {$ref: "other.yaml#/Orders"}
    post:
      operationId: createOrder
      tags: [orders]
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Order"
                - {required: [note], properties: {note: {anyOf: [{type: "null"}, {type: string, maxLength: 80}]}}}
  /orders/{order-id}:
    parameters:
      - &id {name: order-id, in: path, required: true, schema: {type: integer, minimum: 1}}
    delete: {tags: [orders], security: []}
    put:
      operationId: replaceOrder
      parameters: [{<<: *id, description: Which}]
      requestBody: {content: {application/json: {schema: {$ref: "https://schemas.example.org/order.json"}}}}
    patch: {operationId: oldOrder, deprecated: true}
  /orders/{id}/cancel:
    get: {operationId: dropOrder}
  /invoice:
    get: {operationId: invoice, responses: {"200": {content: {application/pdf: {}}}}}
    post: {operationId: upload, requestBody: {content: {multipart/form-data: {}}}}
    put: {operationId: loop, requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Loop"}}}}}
  /login:
    post:
      operationId: login
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {required: [password], properties: {password: {type: string}}}}}}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  schemas:
    Loop: {allOf: [{$ref: "#/components/schemas/Loop"}]}
    Order:
      required: [id]
      properties:
        id: {type: integer, readOnly: true}
        parent: {$ref: "#/components/schemas/Order"}
        pay:
          oneOf:
            - {required: [by, iban], properties: {by: {const: bank}, iban: {type: string}}}
            - {required: [by], properties: {by: {const: cash}}}
