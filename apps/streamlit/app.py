import pandas as pd
import streamlit as st

SALES = {"North": [12, 18, 9, 21], "South": [7, 11, 16, 14], "West": [20, 5, 13, 8]}

st.set_page_config(page_title="Shop", layout="wide")
st.title("Shop")
region = st.sidebar.selectbox("Region", list(SALES))
price = st.sidebar.slider("Price", 1, 9, 2)
has_chart = st.sidebar.toggle("Show the chart", value=True)
sales_tab, orders_tab, import_tab = st.tabs(["Sales", "Orders", "Import"])

with sales_tab:
    sales = pd.DataFrame({"quarter": ["Q1", "Q2", "Q3", "Q4"], "units": SALES[region]})
    left, right = st.columns(2)
    edited = left.data_editor(sales, hide_index=True, disabled=["quarter"])
    if has_chart:
        right.bar_chart(edited, x="quarter", y="units", height=220)
    st.write(f"{region} earned {edited['units'].sum() * price:.0f} at a price of {price}")
    st.download_button("Download", edited.to_csv(index=False), "sales.csv")

with orders_tab:
    orders: list[str] = st.session_state.setdefault("orders", [])
    with st.form("order", clear_on_submit=True):
        customer = st.text_input("Customer")
        boxes = st.number_input("Boxes", 1, 99, 3)
        delivery = st.radio("Delivery", ["post", "courier"], horizontal=True)
        if st.form_submit_button("Add order"):
            orders.append(f"{boxes} boxes for {customer} by {delivery}")
    for order in orders:
        st.text(order)

with import_tab:
    if file := st.file_uploader("Visits", type="csv"):
        st.success(f"{file.name} has {len(file.getvalue().splitlines())} lines")
    with st.expander("Format"):
        st.code("town,visits\nLeeds,12", language=None)
