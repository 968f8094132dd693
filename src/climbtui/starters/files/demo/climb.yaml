# The demo's model is a scripted stand-in (stand-in.yaml). Its costs are made up: nothing is spent.
workflow: support.yaml
tasks:
  tuning:
    - {task: My fern arrived with a cracked pot., order: FL-1042}
    - {task: "It has been nine days, where is my parcel?", order: FL-1187}
    - {task: I was charged twice for one cactus., order: FL-1203}
    - {task: I ordered a monstera and got a palm., order: FL-1266}
    - {task: "Can you deliver to my office instead?", order: FL-1310}
    - {task: The orchid dropped its flowers in a day., order: FL-1358}
  held_out:
    - {task: My discount code was not applied., order: FL-1401}
    - {task: There are gnats in the soil., order: FL-1477}
    - {task: The gift note was missing., order: FL-1520}
mode: attended
jobs: 4
seed: 1
