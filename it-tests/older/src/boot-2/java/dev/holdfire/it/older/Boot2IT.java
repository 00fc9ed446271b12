package dev.holdfire.it.older;

import dev.holdfire.it.harness.Jvm;
import java.util.List;
import java.util.stream.Stream;

class Boot2IT extends OlderCases {
  @Override
  List<Use> uses() {
    return Stream.of(Retries.uses(), Clients.uses(), Servers.uses(), Hosts.uses())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  Jvm jvm() throws Exception {
    // The MDC is only hooked when a setting names it.
    return super.jvm().options("-Dholdfire.scope-from=mdc:tenant");
  }
}
