#include "support/first_claims.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace abiparity::test {
namespace {

TEST(FirstClaims, TheLowestRankWinsInAnyOrderAndAcrossProcesses) {
  FirstClaims claims;
  for (const FirstClaims::Rank rank : {7, 3, 5}) {
    if (fork() != 0) continue;
    for (int key = 0; key < 500; ++key) claims.claim(std::to_string(key), rank + key);
    _exit(0);
  }
  for (int worker = 0; worker < 3; ++worker) ASSERT_GT(wait(nullptr), 0);
  for (int key = 0; key < 500; ++key) {
    EXPECT_FALSE(claims.is_claimed_before(std::to_string(key), 3 + key));
    EXPECT_TRUE(claims.is_claimed_before(std::to_string(key), 4 + key));
  }
  EXPECT_FALSE(claims.is_claimed_before("never claimed", 1000));
}

TEST(FirstClaims, TheWorkOfALostWorkerIsFreeAgain) {
  FirstClaims claims;
  claims.claim("kept", 0);
  claims.claim("lost", 10);
  claims.release(10, 20);
  EXPECT_TRUE(claims.is_claimed_before("kept", 30));
  EXPECT_FALSE(claims.is_claimed_before("lost", 30));
}

}  // namespace
}  // namespace abiparity::test
