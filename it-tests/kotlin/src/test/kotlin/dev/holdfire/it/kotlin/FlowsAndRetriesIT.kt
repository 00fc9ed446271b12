package dev.holdfire.it.kotlin

import dev.holdfire.IdempotencyKey
import dev.holdfire.Invocation
import dev.holdfire.Mutating
import dev.holdfire.ReadOnly
import dev.holdfire.RepeatBlockedException
import dev.holdfire.it.harness.FarSide
import dev.holdfire.it.harness.Fork
import dev.holdfire.it.harness.ForkedTest
import io.github.resilience4j.kotlin.retry.executeSuspendFunction
import io.github.resilience4j.kotlin.retry.retry
import io.github.resilience4j.retry.Retry
import io.github.resilience4j.retry.RetryConfig
import java.io.UncheckedIOException
import java.time.Duration
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.flow.retry
import kotlinx.coroutines.flow.retryWhen
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat

class FlowsAndRetriesIT {
  private val far = FarSide()
  private val order = Fork.unique()

  private fun resilience4j(retried: String? = null) =
    Retry.of(
      "orders",
      RetryConfig.custom<String>()
        .maxAttempts(6)
        .waitDuration(Duration.ofMillis(1))
        .retryOnResult { retried != null && it != retried }
        .build(),
    )

  /** Each makes six attempts. */
  private val retries: Map<String, suspend (suspend () -> String) -> String> =
    mapOf(
      "retry" to { it.asFlow().retry(5).single() },
      "retry across dispatchers" to { it.asFlow().flowOn(Dispatchers.IO).retry(5).single() },
      "retryWhen" to { it.asFlow().retryWhen { _, n -> (n < 5).also { delay(1) } }.single() },
      "Resilience4j" to { resilience4j().executeSuspendFunction(it) },
      "Resilience4j's flow" to { it.asFlow().retry(resilience4j()).single() },
    )

  private suspend fun send(text: String) = withContext(Dispatchers.IO) { far.send(text) }

  @Mutating suspend fun pay(order: String) = send(order)

  @ReadOnly suspend fun look(order: String) = send(order)

  @Mutating fun payTwice(order: String) = flow { repeat(2) { emit(send(order)) } }

  @Mutating fun payWithKey(@IdempotencyKey key: String) = flow { repeat(2) { emit(send(key)) } }

  @Mutating fun payAtOnce(@IdempotencyKey key: String) = flowOf(far.send(key))

  @Mutating
  suspend fun prepare(order: String): Flow<String> = flow { emit(send(order)) }.also { yield() }

  @ReadOnly fun watch(order: String) = flow { while (true) emit(send(order)) }

  @ReadOnly fun ids() = flow { repeat(2) { emit(Invocation.current().id()) } }

  private suspend fun sentUnderEachRetry(attempt: suspend (String) -> String): Map<String, Int> =
    retries.mapValues { (name, retrying) ->
      val before = far.count()
      val failure = failureOf { retrying { attempt("$order $name") } }
      assertThat(failure).describedAs(name).isInstanceOf(UncheckedIOException::class.java)
      far.count() - before
    }

  @ForkedTest(bothWays = true)
  fun aLostWriteStopsEachRetry() = coroutine {
    far.losingEveryAnswer()
    assertThat(sentUnderEachRetry(::pay)).isEqualTo(retries.mapValues { either(1, 6) })
  }

  @ForkedTest(bothWays = true)
  fun aFailureAfterAWriteStopsEachRetry() = coroutine {
    val sent = sentUnderEachRetry { pay(it) + FarSide().losingEveryAnswer().send(it) }
    assertThat(sent).isEqualTo(retries.mapValues { either(1, 6) })
  }

  @ForkedTest(bothWays = true)
  fun aReadIsCapped() = coroutine {
    far.losingEveryAnswer()
    assertThat(sentUnderEachRetry(::look)).isEqualTo(retries.mapValues { either(3, 6) })
  }

  @ForkedTest(bothWays = true)
  fun codeThatIsNoToolKeepsItsRetries() = coroutine {
    far.losingEveryAnswer()
    assertThat(sentUnderEachRetry(::send)).isEqualTo(retries.mapValues { 6 })
  }

  @ForkedTest(bothWays = true)
  fun resilience4jGivesTheResultOfAWriteThatItWouldRetry() = coroutine {
    val result = resilience4j("#2").executeSuspendFunction { pay(order) }
    assertThat(result).isEqualTo(either("#1", "#2"))

    val item = suspend { pay(order) }.asFlow().retry(resilience4j("#4")).single()
    assertThat(item).isEqualTo(either("#2", "#4"))
  }

  @ForkedTest(bothWays = true)
  fun aWriteBelowTheRetryDoesNotStopIt() = coroutine {
    var attempts = 0
    val paid = flow {
      emit("$order ${++attempts}")
      yield()
      check(attempts == 3)
    }
      .retry(5)
      .map(::pay)

    assertThat(paid.toList()).containsExactly("#1", "#2", "#3")
  }

  @ForkedTest(bothWays = true)
  fun aPredicateMayStillGiveAFallback() = coroutine {
    far.losingEveryAnswer()
    val items = payTwice(order).retryWhen { _, _ -> false.also { emit("later") } }
    val seen = mutableListOf<String>()

    assertThat(failureOf { items.toList(seen) }).isInstanceOf(UncheckedIOException::class.java)
    assertThat(seen).containsExactly("later")
  }

  @ForkedTest(bothWays = true)
  fun eachCollectionOfAToolsFlowIsAnAttempt() = coroutine {
    val payments = payTwice(order)
    assertThat(payments.toList() + payments.toList()).containsExactly("#1", "#2", "#3", "#4")

    far.losingEveryAnswer()
    for (lost in listOf(payments, prepare(order))) {
      val before = far.count()
      assertThat(failureOf { lost.toList() }).isInstanceOf(UncheckedIOException::class.java)
      assertThat(failureOf { lost.toList() })
        .isInstanceOf(either(RepeatBlockedException::class.java, UncheckedIOException::class.java))
      assertThat(far.count() - before).isEqualTo(either(1, 2))
    }
  }

  @ForkedTest
  fun aFlowsItemsAreReplayed() = coroutine {
    repeat(2) { assertThat(payWithKey(order).toList()).containsExactly("#1", "#2") }
  }

  @ForkedTest
  fun aBodyThatWritesAtOnceIsHeldBackForATwin() = coroutine {
    val first = payAtOnce(order)
    assertThat(failureOf { payAtOnce(order).toList() })
      .isInstanceOf(RepeatBlockedException::class.java)
    assertThat(first.toList()).containsExactly("#1")
    assertThat(far.count()).isEqualTo(1)
  }

  @ForkedTest
  fun toLeaveAFlowEarlyHoldsAWriteAndIsNoFailureOfARead() = coroutine {
    repeat(5) { assertThat(watch(order).first()).isEqualTo("#${it + 1}") }

    payTwice(order).first()
    assertThat(failureOf { payTwice(order).toList() })
      .isInstanceOf(RepeatBlockedException::class.java)
  }

  @ForkedTest
  fun theCollectorIsOutsideTheCall() = coroutine {
    val seen =
      ids()
        .onEach {
          yield()
          assertThat(Invocation.current().id()).isNotEqualTo(it)
        }
        .toList()

    assertThat(seen).hasSize(2).containsOnly(seen[0])
  }
}
