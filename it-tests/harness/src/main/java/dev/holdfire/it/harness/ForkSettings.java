package dev.holdfire.it.harness;

/** For a class of {@link ForkedTest}s whose settings are known only at run time. */
public interface ForkSettings {
  /** Agent arguments that follow the test's own. Asked in the build's JVM. */
  String moreSettings();
}
