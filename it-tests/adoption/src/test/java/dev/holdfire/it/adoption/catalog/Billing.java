package dev.holdfire.it.adoption.catalog;

import dev.holdfire.Mutating;

interface Billing {
  @Mutating(name = "billing.charge")
  void charge(String order);
}
