// Counting, self-monitoring and sampling. reflect.hpp, which needs Boost, is included by name.
#pragma once

#include "pmu64/bitmask.hpp"
#include "pmu64/counters.hpp"
#include "pmu64/kernel.hpp"
#include "pmu64/overflow_sampler.hpp"
#include "pmu64/sampler.hpp"
#include "pmu64/self_counter.hpp"
#include "pmu64/shared_counter.hpp"
