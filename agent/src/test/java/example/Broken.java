package example;

import java.util.function.Supplier;

/** Application code, outside the agent's packages, that fails with an error of the JDK's. */
public final class Broken implements Supplier<String> {
  @Override
  public String get() {
    throw new IllegalStateException("broken");
  }
}
