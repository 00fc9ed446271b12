package dev.holdfire.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.tenant.Bank.Route;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import reactor.core.publisher.Mono;

/** What holds for two users of a reactive application, however they are signed in. */
record UserCases(Bank bank, Client client) {
  /** Returns the result, or the simple name of the error. */
  interface Client {
    String pay(String user, Route route, String bill, String key);
  }

  static SecurityContext contextOf(String user) {
    return new SecurityContextImpl(
        UsernamePasswordAuthenticationToken.authenticated(user, null, List.of()));
  }

  static Mono<String> outcomeOf(Mono<String> payment) {
    return payment.onErrorResume(error -> Mono.just(error.getClass().getSimpleName()));
  }

  void aTimeoutBlocksOnlyItsUser(Route route) {
    int before = bank.payments.count();
    bank.payments.losingAnswers(1);

    assertThat(payOneBill(route, null, "alice", "bob", "alice"))
        .as("%s", route)
        .containsExactly(
            "UncheckedIOException",
            "#" + (before + 2),
            Fork.guarded() ? "RepeatBlockedException" : "#" + (before + 3));
  }

  void aKeysResultGoesOnlyToItsUser(Route route) {
    String first = "#" + (bank.payments.count() + 1);

    assertThat(payOneBill(route, Fork.unique(), "alice", "bob", "alice"))
        .as("%s", route)
        .containsExactly(first, "RepeatBlockedException", first);
  }

  void eachUserHasKeysOfTheirOwn(Route route) {
    String first = "#" + (bank.payments.count() + 1);
    String second = "#" + (bank.payments.count() + 2);

    assertThat(payOneBill(route, Fork.unique(), "alice", "bob", "alice", "bob"))
        .as("%s", route)
        .containsExactly(first, second, first, second);
  }

  private List<String> payOneBill(Route route, String key, String... users) {
    String bill = Fork.unique();
    return Stream.of(users).map(user -> client.pay(user, route, bill, key)).toList();
  }
}
