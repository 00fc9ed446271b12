package dev.holdfire.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;

/** Compares digests only, so that a failure never prints an awkward argument. */
final class DigestAssertions {
  private DigestAssertions() {}

  static void assertSame(Object... values) {
    assertThat(Arrays.stream(values).map(DigestAssertions::digest).distinct()).hasSize(1);
  }

  static void assertAllDiffer(Object... values) {
    assertThat(Arrays.stream(values).map(DigestAssertions::digest)).doesNotHaveDuplicates();
  }

  static Digest digest(Object value) {
    return Digest.of(new Object[] {value});
  }
}
