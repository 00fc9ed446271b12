package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;

/** A million tenants, each with a request, a write and a read. */
final class ManyScopes {
  private ManyScopes() {}

  public static void main(String[] arguments) {
    Service service = new Service();
    long early = heapAfter(service, 0, 200_000);
    long late = heapAfter(service, 200_000, 1_000_000);

    assertThat(service.writes).isEqualTo(1_000_000);
    assertThat(late - early).as("bytes that 800,000 more scopes left").isLessThan(2 << 20);
  }

  private static long heapAfter(Service service, int from, int to) {
    for (int tenant = from; tenant < to; tenant++) {
      try (Holdfire.Scope unusedScope = Holdfire.scope("tenant " + tenant);
          Holdfire.Scope unusedRequest = Holdfire.request("request " + tenant)) {
        service.create(service.find(1));
      }
    }
    return Heap.used();
  }
}
