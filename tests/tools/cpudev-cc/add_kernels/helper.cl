int helper(float angle) { return THREE + (int)tan(angle); }
