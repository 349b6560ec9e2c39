# What the invented shop's customers ask, by the topics of shop.yaml. The demo writes a log of it.

delivery-time:
  - How many days does standard delivery take?
  - How long will delivery take with the standard option?
  - What is the usual time for standard delivery?
  - Is standard delivery slow? How long does it take?
  - How long should I expect a delivery to take?
return-window:
  - Can I still return boots that I bought a month ago?
  - I never wore these boots. Can I return them?
  - Is it too late to return the boots that I bought?
  - I bought shoes 20 days ago, can I still return them?
  - Can I return unworn boots after five weeks?
gift-card-expiry:
  - When does my gift card expire?
  - Do your gift cards ever expire?
  - I found an old gift card. Has it expired?
  - Is there an expiry date on a gift card?
  - Will my gift card expire if I wait until next year?
tent-warranty:
  - My tent pole snapped. Is that covered?
  - Does the warranty cover a broken tent pole?
  - A pole of my tent broke after a year, am I covered?
  - The pole snapped on my new tent, what can I do?
  - Are snapped tent poles covered by the warranty?
free-shipping:
  - Is shipping free on my basket?
  - How much must I spend for free shipping?
  - Do I get free shipping on a $50 basket?
  - When is shipping free?
  - What basket total gets free shipping?
price-match:
  - Will you match the price of another shop?
  - Another shop is cheaper, can you match it?
  - I saw this stove cheaper in another shop. Do you match prices?
  - Do you match a cheaper price from a different shop?
  - Can you match what another shop charges for the stove?
