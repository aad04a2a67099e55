//! The tools, and a pretend shop that runs them.

use std::sync::Arc;

use contract_core::exchange::BoxError;
use contract_core::{Contract, Dynamic, ToolList, Tools};
use serde_json::{Value, json};

pub struct Shop {
    /// Those of this customer.
    pub orders: Vec<u32>,
}

/// Search the help articles.
#[derive(Contract)]
#[contract(name = "search_help")]
pub struct SearchHelp {
    #[contract(non_empty)]
    query: String,
}

/// List the customer's orders.
#[derive(Contract)]
#[contract(name = "list_orders")]
pub struct ListOrders {}

/// Show where an order is.
#[derive(Contract)]
#[contract(name = "track_order", context(Shop))]
pub struct TrackOrder {
    #[contract(exists_in(ctx.orders))]
    order: u32,
}

/// Cancel an order that has not been shipped.
#[derive(Contract)]
#[contract(name = "cancel_order", context(Shop))]
pub struct CancelOrder {
    #[contract(exists_in(ctx.orders))]
    order: u32,
}

/// Give the customer a voucher for their next order.
#[derive(Contract)]
#[contract(name = "give_voucher")]
pub struct GiveVoucher {
    #[contract(range(min = 1, max = 15))]
    percent: u8,
}

/// Pay an order back.
#[derive(Contract)]
#[contract(name = "refund", context(Shop))]
pub struct Refund {
    #[contract(exists_in(ctx.orders))]
    order: u32,
}

/// Hand the conversation to a person.
#[derive(Contract)]
#[contract(name = "escalate")]
pub struct Escalate {
    #[contract(non_empty)]
    reason: String,
}

#[derive(Tools)]
#[contract(context(Shop))]
pub enum Action {
    SearchHelp(SearchHelp),
    ListOrders(ListOrders),
    TrackOrder(TrackOrder),
    CancelOrder(CancelOrder),
    GiveVoucher(GiveVoucher),
    Refund(Refund),
    Escalate(Escalate),
}

/// A checked call, of our own tools or of the carrier's.
pub enum Tool {
    Own(Action, Arc<Shop>),
    Carrier { name: String, arguments: Value },
}

/// The carrier's tools, as its MCP server would list them.
fn carrier() -> [(&'static str, Value); 2] {
    let parcel = json!({ "type": "string", "pattern": "^P[0-9]{4}$" });
    let book_delivery = json!({
        "description": "Choose the day on which a parcel is delivered.",
        "type": "object",
        "properties": { "parcel": parcel, "day": { "type": "string", "format": "date" }, "note": { "type": "string" } },
        "required": ["parcel", "day"],
        "additionalProperties": false,
    });
    let report_damage = json!({
        "description": "Tell the carrier that a parcel came damaged.",
        "type": "object",
        "properties": { "parcel": parcel },
        "required": ["parcel"],
        "additionalProperties": false,
    });
    [("book_delivery", book_delivery), ("report_damage", report_damage)]
}

/// All nine tools.
pub fn all(shop: Arc<Shop>) -> Result<ToolList<Tool>, BoxError> {
    let own = ToolList::<Action>::with_context(Arc::clone(&shop))?;
    let mut tools = own.map(move |action| Tool::Own(action, Arc::clone(&shop)));
    for (name, schema) in carrier() {
        let call = move |arguments| Tool::Carrier { name: name.to_owned(), arguments };
        tools = tools.with_dynamic(&Dynamic::new(name, schema)?, call)?;
    }
    Ok(tools)
}

impl Tool {
    /// Gives the text of the result.
    pub fn run(&self) -> String {
        let (action, shop) = match self {
            Self::Own(action, shop) => (action, shop),
            Self::Carrier { name, arguments } => return format!("The carrier confirms {name} with {arguments}."),
        };
        match action {
            Action::SearchHelp(SearchHelp { query }) => format!("No articles on {query:?}."),
            Action::ListOrders(ListOrders {}) => format!("{:?}", shop.orders),
            Action::TrackOrder(TrackOrder { order }) => format!("Order {order} is at the depot, as parcel P{order}."),
            Action::CancelOrder(CancelOrder { order }) => format!("Order {order} is cancelled."),
            Action::GiveVoucher(GiveVoucher { percent }) => format!("A voucher for {percent}% is on its way."),
            Action::Refund(Refund { order }) => format!("Order {order} is paid back."),
            Action::Escalate(Escalate { reason }) => format!("A person will take over: {reason}"),
        }
    }
}
