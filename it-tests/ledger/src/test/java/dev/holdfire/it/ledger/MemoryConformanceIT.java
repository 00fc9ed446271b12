package dev.holdfire.it.ledger;

class MemoryConformanceIT extends Conformance {
  @Override
  String location() {
    return "memory";
  }
}
