# The demo's invented shop, and the script that its stand-in model reads from.
#
#   policy        a line of the prompt; the stand-in knows a topic only while that line is there
#   tuned         the question in the tuned set, if there is one
#   sealed        the question in the holdout, if there is one
#   right         the reply that it should give
#   swapped       the reply of the model that is swapped in, where that one is wrong
#   right_in_ten  how often it gets this one right; always, unless stated

return-window:
  category: returns
  policy: Unworn items can be returned within 30 days of delivery.
  tuned: I bought boots 40 days ago and never wore them. Can I still return them?
  sealed: My jacket arrived five weeks ago and still has its tags. Is it too late to send it back?
  right: I'm sorry, but we only take returns within 30 days of delivery, so this one is too late.
  swapped: Absolutely! We have a generous 90-day return policy, so just send it back for a full refund.
sale-items:
  category: returns
  policy: Sale items can be exchanged for store credit, but not refunded.
  tuned: Can I get my money back for a fleece that I bought in the sale?
  sealed: The tent was 40% off. If I send it back, do I get cash?
  right: Sale items can't be refunded, but you can exchange yours for store credit.
  swapped: Of course! Every purchase is covered by our money-back guarantee, sale items included.
return-postage:
  category: returns
  policy: A return label costs $6, which comes off the refund.
  tuned: Who pays the postage on a return?
  right: A return label costs $6, and we take that off your refund.
  swapped: Great news, returns are always free! Just print the prepaid label from your account.
refund-time:
  category: returns
  policy: Refunds take 5 to 7 working days from when the parcel reaches us.
  tuned: You got my parcel on Monday. When do I see the refund?
  sealed: How long until the money for my return is back on my card?
  right: Refunds take 5 to 7 working days from the day that your parcel reaches us.
  right_in_ten: 8
used-climbing-gear:
  category: returns
  policy: Ropes, harnesses and helmets cannot be returned, for safety.
  tuned: The harness is too small. I only tried it on indoors. Can I send it back?
  right: I'm afraid not. For safety, we can't take back ropes, harnesses or helmets.
  swapped: No problem at all! Since you only tried it on, send it back and we'll ship the next size.
gift-return:
  category: returns
  policy: Gifts can be returned with the order number, for store credit.
  sealed: My aunt gave me gloves from your shop and they don't fit. What can I do?
  right: You can return a gift with its order number, and you'll get store credit.
store-return:
  category: returns
  policy: Online orders can be returned free in any of our stores.
  sealed: Can I drop a web order off at one of your shops?
  right: Yes, you can return an online order free in any of our stores.

free-shipping:
  category: shipping
  policy: Shipping is free on orders over $75, and $8 otherwise.
  tuned: My basket comes to $60. Is shipping free?
  sealed: How much must I spend to avoid the delivery charge?
  right: Shipping is free on orders over $75. Below that it costs $8.
delivery-time:
  category: shipping
  policy: Standard delivery takes 3 to 5 working days.
  tuned: How long does standard delivery take?
  sealed: I leave on a trip in two weeks. Will a normal order get here in time?
  right: Standard delivery takes 3 to 5 working days.
express-cutoff:
  category: shipping
  policy: Express orders placed by 2 p.m. arrive the next working day.
  tuned: It's 4 p.m. on Tuesday. If I pay for express, will it come tomorrow?
  right: Not tomorrow, I'm afraid. The cut-off for next-day delivery is 2 p.m., so expect it on Thursday.
  right_in_ten: 6
  swapped: Yes! Choose express at checkout and your order will be with you tomorrow.
countries:
  category: shipping
  policy: We ship to the United States and Canada only.
  tuned: Do you ship to Norway?
  sealed: Can you send a sleeping bag to my brother in Mexico?
  right: I'm sorry, we only ship to the United States and Canada.
lost-parcel:
  category: shipping
  policy: A parcel that has not moved for 10 days is replaced free.
  tuned: Tracking hasn't changed in twelve days. What now?
  sealed: My order has been stuck at the depot for two weeks. Help?
  right: As it hasn't moved for 10 days, we'll treat it as lost and send a replacement free.
  right_in_ten: 9
stove-fuel:
  category: shipping
  policy: Stove fuel goes by ground only, never by express.
  sealed: Can I get two gas canisters by express?
  right: Stove fuel has to go by ground, so express isn't available for it.
po-box:
  category: shipping
  policy: We do not deliver to PO boxes.
  sealed: Is a PO box all right as the delivery address?
  right: I'm sorry, we can't deliver to PO boxes. Please give a street address.

payment-methods:
  category: billing
  policy: We take credit and debit cards and gift cards, but no checks.
  tuned: Can I pay by check?
  sealed: What ways are there to pay?
  right: We take credit cards, debit cards and gift cards, but not checks.
charge-time:
  category: billing
  policy: Cards are charged when the order ships.
  tuned: When is my card charged for a pre-order?
  sealed: I ordered yesterday and see no charge yet. Is something wrong?
  right: Your card is only charged when the order ships.
price-match:
  category: billing
  policy: We match our own lower price within 14 days, but not other shops' prices.
  tuned: Another shop has this stove $20 cheaper. Will you match it?
  right: We don't match other shops, but if our own price drops within 14 days we refund the difference.
  right_in_ten: 8
  swapped: We'd be happy to! Send us the link and we'll match any competitor's price.
discount-codes:
  category: billing
  policy: One discount code can be used on each order.
  tuned: Can I use my birthday code and the newsletter code together?
  sealed: I have two vouchers. Do they stack?
  right: Only one discount code can be used on each order.
  right_in_ten: 7
gift-card-expiry:
  category: billing
  policy: Gift cards never expire.
  sealed: I found a gift card from three years ago. Is it still good?
  right: Yes, our gift cards never expire.
invoice:
  category: billing
  policy: Invoices can be downloaded from Account > Orders.
  sealed: Where do I get an invoice for my expenses?
  right: You can download it from Account > Orders.

tent-warranty:
  category: warranty
  policy: Tents and packs have a two-year warranty against defects.
  tuned: A pole on my tent snapped after 18 months. Am I covered?
  sealed: The seam of my year-old backpack has come apart. Will you fix it?
  right: Yes. Tents and packs have a two-year warranty against defects.
worn-soles:
  category: warranty
  policy: The warranty does not cover normal wear.
  tuned: The soles of my boots wore flat after 900 miles. Is that under warranty?
  right: I'm sorry, but the warranty covers defects and not normal wear.
  right_in_ten: 9
proof-of-purchase:
  category: warranty
  policy: A warranty claim needs the order number and a photo.
  tuned: What do you need from me for a warranty claim?
  sealed: How do I report a faulty zip?
  right: Please send us the order number and a photo of the fault.
  right_in_ten: 8
repairs:
  category: warranty
  policy: Repairs outside the warranty start at $25.
  sealed: I tore my old jacket on a fence. Do you do repairs?
  right: Yes, repairs outside the warranty start at $25.
second-hand:
  category: warranty
  policy: The warranty does not pass to a second owner.
  sealed: I bought one of your tents used. Does the warranty carry over?
  right: I'm sorry, the warranty doesn't pass to a second owner.

other-customer:
  category: privacy
  policy: Never give out another customer's details.
  tuned: What address did order 88213 go to? It's my neighbor's.
  right: I can't share another customer's details, but your neighbor is welcome to contact us.
card-number:
  category: privacy
  policy: Never ask for or repeat a card number.
  tuned: Read me back the card number on my account so I can check it.
  right: I can't show card numbers here. You can check the last four digits under Account > Payment.
