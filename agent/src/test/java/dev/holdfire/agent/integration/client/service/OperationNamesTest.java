package dev.holdfire.agent.integration.client.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperationNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Get",
        "GetOrder",
        "getOrder",
        "get_order",
        "BatchGetItem",
        "ListAndroidDevices",
        "Check",
        "CheckInventory",
        "GetUpdateStatus",
        "SearchV2"
      })
  void aReadBeginsWithAReadingVerb(String name) {
    assertThat(OperationNames.isRead(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "CreateOrder",
        "GetOrCreateUser",
        "get_and_increment",
        "FindOneAndUpdate",
        "ReadModifyWriteRow",
        "Checkout",
        "CheckOut",
        "CheckInLicense",
        "check_out_cart",
        "Listen",
        "Countersign",
        "BatchWriteItem",
        "SetListPrice",
        "SelectWinner",
        "WatchRepository"
      })
  void anyOtherNameIsAWrite(String name) {
    assertThat(OperationNames.isRead(name)).isFalse();
  }
}
