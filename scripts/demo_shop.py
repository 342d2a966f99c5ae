"""The source files of the demo's repository."""

POLICY = "kinds: {error-masking: {mode: gate}}\n"

CART = """\
class Cart:
    def __init__(self, items, customer):
        self.items = items
        self.customer = customer

    def total(self):
        total = 0
        for item in self.items:
            if item.on_sale and self.customer.is_member:
                total += item.sale_price * item.quantity
            else:
                total += item.price * item.quantity
        return round(total, 2)
"""

CART_WITH_COUPONS = CART.replace(
    "        return round",
    """\
            for coupon in self.customer.coupons:
                if coupon.expired:
                    continue
                if coupon.sku == item.sku and not coupon.used:
                    if coupon.percent:
                        total -= item.price * coupon.percent / 100
                    elif coupon.amount < item.price or coupon.refundable:
                        total -= coupon.amount
            if item.gift_wrapped:
                total += 2
        return round""",
)

LABEL = """\
def label(order):
    lines = [order.name, order.street, order.city]
    return "\\n".join(lines)
"""

LABEL_ABROAD = LABEL.replace(
    "    return",
    """\
    try:
        lines.append(order.carrier.sorting_code(order.country))
    except Exception:
        pass
    return""",
)
