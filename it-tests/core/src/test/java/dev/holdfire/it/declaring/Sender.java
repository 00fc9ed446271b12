package dev.holdfire.it.declaring;

import dev.holdfire.Mutating;

/** A tool that is declared on an interface alone. */
public interface Sender {
  @Mutating
  String send(String title);
}
