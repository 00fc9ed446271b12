package dev.holdfire.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A container with an error page for 410, in the context {@code /own} one for 500, and an {@link
 * OwnKeysFilter} on {@code /filtered}.
 */
abstract class ServletCases extends PlainServerCases {
  @Override
  List<String> routes() {
    return DeskServlet.ROUTES;
  }

  @Override
  List<String> detachedRoutes() {
    return DeskServlet.DETACHED_ROUTES;
  }

  @ForkedTest
  void aWriteAfterTheAnswerStillBelongsToItsRequestAndItsCredentials() {
    String title = Fork.unique();
    post("/accepted", title, KEY, title, "Cookie", "session=1");
    post("/plain", "look", KEY, "another", "Cookie", "session=2");
    Desk.gate(title).countDown();
    Waits.until(() -> !Desk.LATE_RESULTS.isEmpty());
    String first = Desk.LATE_RESULTS.remove();

    post("/accepted", title, KEY, title, "Cookie", "session=1");
    Waits.until(() -> !Desk.LATE_RESULTS.isEmpty());

    assertThat(Desk.LATE_RESULTS.remove()).isEqualTo(first);
    assertThat(Desk.opened(title)).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void theApplicationsOwnFilterAnswersTheRepeatsThatItKnows() {
    String title = "slow " + Fork.unique();
    var first = CompletableFuture.supplyAsync(() -> filtered(title, title), Desk.POOL);
    Waits.until(() -> Desk.opened(title) == 1);
    int early = filtered(title, title).statusCode();
    Desk.gate(title).countDown();
    String ticket = first.join().body();

    assertThat(early).isEqualTo(425);
    assertThat(ticket).startsWith("ticket");
    for (String body : List.of(title, "other " + title)) {
      HttpResponse<String> repeat = filtered(body, title);
      assertThat(repeat.body()).isEqualTo(ticket);
      assertThat(repeat.headers().firstValue("Replayed")).isPresent();
    }
    assertThat(Desk.opened(title)).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void aKeyThatTheFilterDropsAfterAnErrorServesACorrectedRequest() {
    String title = "fails " + Fork.unique();

    assertThat(filtered(title, title).statusCode()).isEqualTo(500);
    assertThat(filtered(title, title).statusCode()).isEqualTo(500);
    assertThat(filtered("next " + title, title).body()).startsWith("ticket");

    assertThat(Desk.opened(title)).isEqualTo(Fork.guarded() ? 1 : 2);
    assertThat(Desk.opened("next " + title)).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void aRepeatThatTheFilterHasForgottenGetsTheFirstResultAndIsStoredAgain() {
    String title = Fork.unique();
    String first = filtered(title, title).body();
    OwnKeysFilter.expire(title);

    String late = filtered(title, title).body();
    HttpResponse<String> later = filtered(title, title);

    assertThat(late.equals(first)).isEqualTo(Fork.guarded());
    assertThat(later.body()).startsWith("ticket").isEqualTo(late);
    assertThat(later.headers().firstValue("Replayed")).isPresent();
    assertThat(Desk.opened(title)).isEqualTo(Fork.guarded() ? 1 : 2);
  }

  /** Nothing tells this from a retry in other words that has reached a fresh replica. */
  @ForkedTest(bothWays = true)
  void aKeyThatTheFilterHasForgottenStillNamesItsFirstWrite() {
    String key = Fork.unique();
    filtered(key, key);
    OwnKeysFilter.expire(key);

    assertThat(filtered("other " + key, key).statusCode()).isEqualTo(Fork.guarded() ? 422 : 200);
    assertThat(Desk.opened("other " + key)).isEqualTo(Fork.guarded() ? 0 : 1);
  }

  private HttpResponse<String> filtered(String title, String key) {
    return post("/filtered", title, KEY, key);
  }

  @ForkedTest
  void theApplicationsErrorPageKeepsARefusal() {
    HttpResponse<String> answer = refusalAt(port(), "/own/plain");

    assertThat(answer.statusCode()).isEqualTo(500);
    assertThat(answer.body()).isEqualTo("own page");
  }
}
