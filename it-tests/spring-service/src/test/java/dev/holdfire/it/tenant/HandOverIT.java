package dev.holdfire.it.tenant;

import static dev.holdfire.it.tenant.UserCases.contextOf;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.security.core.context.ListeningSecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;

/** With no setting, a thread's user follows its work, and looking for one changes nothing. */
class HandOverIT implements AutoCloseable {
  private final ExecutorService pool = Executors.newSingleThreadExecutor();
  private final Bank bank = new Bank();
  private final String key = Fork.unique();
  private final AtomicInteger loads = new AtomicInteger();

  @ForkedTest(bothWays = true)
  void aHandOverLoadsNoDeferredContext() throws Exception {
    deferTo("alice");

    pool.submit(() -> {}).get();
    supplyAsync(() -> "done").thenApplyAsync(String::trim, pool).join();
    Thread thread = new Thread(() -> {});
    thread.start();
    thread.join();

    assertThat(loads).hasValue(0);
    assertThat(SecurityContextHolder.getContext().getAuthentication().getName()).isEqualTo("alice");
  }

  @ForkedTest
  void aCallLoadsItOnceAndThenItFollowsTheWork() {
    deferTo("alice");

    assertThat(List.of(bank.payNow(key, key), bank.payNow(key, key), payInPool()))
        .containsOnly("#1");
    assertThat(loads).hasValue(1);
    assertOthersGetNoResult();
  }

  @ForkedTest
  void aUserStaysKnownBehindTheFilterForAnonymousUsers() throws Exception {
    SecurityContextHolder.setContext(contextOf("alice"));

    new AnonymousAuthenticationFilter("key")
        .doFilter(
            new MockHttpServletRequest(), new MockHttpServletResponse(), (in, out) -> payInPool());

    assertThat(bank.payNow(key, key)).isEqualTo("#1");
    assertOthersGetNoResult();
  }

  @ForkedTest
  void aHandOverFiresNoListener() {
    List<Object> events = new ArrayList<>();
    SecurityContextHolder.setContextHolderStrategy(
        new ListeningSecurityContextHolderStrategy(events::add));
    SecurityContextHolder.setContext(contextOf("alice"));

    assertThat(payInPool()).isEqualTo("#1");

    assertThat(events).isEmpty();
    assertThat(bank.payNow(key, key)).isEqualTo("#1");
    assertOthersGetNoResult();
  }

  @ForkedTest
  void aStrategyOfTheApplicationsOwnIsReadWithoutMakingAContext() {
    OwnStrategy strategy = new OwnStrategy();
    SecurityContextHolder.setContextHolderStrategy(strategy);

    supplyAsync(() -> bank.payNow(Fork.unique(), null), pool).join();
    assertThat(strategy.contexts.get()).isNull();

    SecurityContextHolder.setContext(contextOf("alice"));
    assertThat(List.of(payInPool(), bank.payNow(key, key))).containsOnly("#2");
    assertOthersGetNoResult();
  }

  private void deferTo(String user) {
    SecurityContextHolder.setDeferredContext(
        () -> {
          loads.incrementAndGet();
          return contextOf(user);
        });
  }

  private String payInPool() {
    return supplyAsync(() -> bank.payNow(key, key), pool)
        .exceptionally(error -> error.getCause().getClass().getSimpleName())
        .join();
  }

  private void assertOthersGetNoResult() {
    SecurityContextHolder.setContext(contextOf("bob"));
    assertThat(payInPool()).isEqualTo("RepeatBlockedException");
  }

  @Override
  public void close() {
    pool.shutdown();
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
  }

  private static final class OwnStrategy implements SecurityContextHolderStrategy {
    @SuppressWarnings("ThreadLocalUsage") // There is one strategy.
    final ThreadLocal<SecurityContext> contexts = new InheritableThreadLocal<>();

    @Override
    public void clearContext() {
      contexts.remove();
    }

    @Override
    public SecurityContext getContext() {
      if (contexts.get() == null) {
        setContext(createEmptyContext());
      }
      return contexts.get();
    }

    @Override
    public void setContext(SecurityContext context) {
      contexts.set(context);
    }

    @Override
    public SecurityContext createEmptyContext() {
      return new SecurityContextImpl();
    }
  }
}
