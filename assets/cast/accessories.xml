<!--
  Things to wear. The `glasses` layer is drawn for eyes 52 from the middle, and fitted to each look's.
  A hat's `covers` is the height above which it hides hair.
-->
<parts>
  <part name="glasses">
    <g layer="glasses" depth="1" shift="0.08">
      <g mirror="">
        <rect x="10" y="-40" w="88" h="82" rx="36" fill="#ffffff" opacity="0.14"/>
        <rect x="10" y="-40" w="88" h="82" rx="36" stroke="#43303f" width="7"/>
        <path d="M98,-8 L120,-12" stroke="#43303f" width="7"/>
      </g>
      <path d="M-10,-6 Q0,-14 10,-6" stroke="#43303f" width="7"/>
    </g>
  </part>
  <part name="sunglasses">
    <g layer="glasses" depth="1" shift="0.08">
      <path d="M-120,-22 L120,-22" stroke="#221c30" width="10"/>
      <path mirror="" fill="#2c2744" stroke="#221c30" width="7" d="M24,-38 L88,-38 Q102,-38 100,-16 C98,24 82,40 54,40 C24,40 12,20 10,-16 Q10,-38 24,-38Z"/>
      <path d="M-76,8 L-50,-22 M-62,14 L-52,3 M34,8 L60,-22 M48,14 L58,3" stroke="#ffffff" width="6" opacity="0.35"/>
    </g>
  </part>
  <part name="beard">
    <path layer="skull" depth="0.55" half="" fill="hair" shade="9"
      d="M0,48 C24,46 44,50 58,58 C86,62 106,36 111,0 L124,0 C136,90 90,160 0,162"/>
    <path layer="skull" depth="1" half="" fill="skin" d="M0,60 C26,58 48,62 48,80 C48,104 24,116 0,116"/>
  </part>
  <part name="moustache">
    <path layer="nose" depth="1" shift="0.1" mirror="" fill="hair" shade="4"
      d="M-1,46 C14,36 36,40 46,50 Q54,58 64,54 C60,72 22,70 -1,58Z"/>
  </part>
  <part name="freckles">
    <path layer="skull" depth="1" mirror="" stroke="skin-3" width="6" d="M62,48 v0.1 M78,44 v0.1 M74,58 v0.1 M90,52 v0.1"/>
  </part>
  <part name="earrings">
    <ellipse layer="hat" shift="-0.18" mirror="" swing="130 48 0.8" cx="130" cy="68" rx="14" ry="18" stroke="#f7c948" width="7"/>
  </part>
  <part name="cap" covers="-84">
    <g layer="hat" depth="0.6">
      <path half="" fill="accent" shade="12" d="M0,-178 C84,-178 134,-136 136,-70 Q70,-92 0,-92">
        <path half="" fill="#fff6e8" d="M0,-172 C40,-172 62,-140 66,-80 L0,-80"/>
        <path d="M0,-156 l7,14 l15,2 l-11,11 l3,15 l-14,-7 l-14,7 l3,-15 l-11,-11 l15,-2Z" fill="top" depth="1"/>
      </path>
      <ellipse cx="0" cy="-179" rx="14" ry="8" fill="accent-2"/>
      <path half="" shift="0.5" fill="accent-2" d="M0,-110 C60,-110 116,-98 134,-72 Q134,-60 118,-66 Q60,-86 0,-86"/>
    </g>
  </part>
  <part name="beanie" covers="-84">
    <g layer="hat" depth="0.5">
      <ellipse swing="0 -180 0.6" cx="0" cy="-204" rx="28" ry="27" fill="#fff6e8" shade="6"/>
      <path half="" fill="accent" shade="12" d="M0,-190 C80,-190 128,-146 130,-80 L0,-100"/>
      <path half="" fill="accent-1" shade="6" d="M0,-128 Q76,-128 132,-104 Q146,-84 136,-60 Q76,-86 0,-86">
        <path mirror="" d="M16,-130 v50 M48,-130 v54 M80,-124 v54 M110,-116 v54" stroke="accent-2" width="5"/>
      </path>
    </g>
  </part>
  <part name="crown">
    <g layer="hat" depth="0.5">
      <path half="" fill="#f9cb45" shade="8" d="M0,-222 L34,-174 L80,-206 L68,-126 Q36,-134 0,-134"/>
      <path d="M-80,-206 v0.1 M0,-222 v0.1 M80,-206 v0.1" stroke="#ffe38a" width="19"/>
      <path d="M0,-158 v0.1" stroke="#ee4d6a" width="20"/>
      <path mirror="" d="M42,-152 v0.1" stroke="#3fb7e8" width="13"/>
    </g>
  </part>
  <part name="headphones">
    <g layer="hat">
      <path d="M-140,0 C-160,-220 160,-220 140,0" stroke="#39415c" width="18"/>
      <g mirror="" shift="-0.12">
        <rect x="130" y="-18" w="38" h="78" rx="18" fill="accent" shade="6"/>
        <rect x="114" y="-28" w="30" h="98" rx="15" fill="#39415c"/>
      </g>
    </g>
  </part>
  <part name="scarf">
    <g layer="body" depth="0.7">
      <path swing="30 -210 0.3" fill="accent-1" d="M14,-212 L54,-216 L66,-98 L22,-94Z">
        <path d="M10,-116 L70,-121 M10,-140 L70,-145" stroke="#fff6e8" width="9"/>
      </path>
      <path half="" fill="accent" shade="8" d="M0,-240 L52,-254 C74,-248 74,-214 58,-204 Q30,-188 0,-188"/>
    </g>
  </part>
  <part name="bow-tie">
    <g layer="body" depth="1">
      <path mirror="" fill="accent" shade="4" d="M0,-202 L36,-222 Q46,-202 36,-180Z"/>
      <rect x="-10" y="-213" w="20" h="23" rx="7" fill="accent-2"/>
    </g>
  </part>

  <!-- The marks of moods, each about its own centre. -->
  <part name="sweat">
    <g layer="mark">
      <path half="" fill="#7fd3ff" shade="5" d="M0,-34 C8,-16 20,-4 20,10 C20,22 11,30 0,30"/>
      <path d="M-10,6 Q-11,15 -5,19" stroke="#ffffff" width="4.5"/>
    </g>
  </part>
  <part name="vein">
    <path layer="mark" stroke="#f0384a" width="10" d="M-28,-10 Q-10,-10 -10,-28 M10,-28 Q10,-10 28,-10 M28,10 Q10,10 10,28 M-10,28 Q-10,10 -28,10"/>
  </part>
  <part name="question">
    <g layer="mark">
      <path d="M-18,-24 C-16,-52 26,-50 24,-22 C22,-6 2,-8 2,10 M2,34 v0.1" stroke="#ffffff" width="23"/>
      <path d="M-18,-24 C-16,-52 26,-50 24,-22 C22,-6 2,-8 2,10 M2,34 v0.1" stroke="#7c5cf0" width="13"/>
    </g>
  </part>
  <part name="burst">
    <g layer="mark">
      <path d="M-26,-14 L-22,-50 M0,2 L28,-30 M14,30 L50,22" stroke="#ffffff" width="19"/>
      <path d="M-26,-14 L-22,-50 M0,2 L28,-30 M14,30 L50,22" stroke="#ffaa1f" width="11"/>
    </g>
  </part>
  <part name="snore">
    <g layer="mark">
      <path d="M-20,4 h18 l-18,22 h18 M12,-42 h28 l-28,32 h28" stroke="#ffffff" width="15"/>
      <path d="M-20,4 h18 l-18,22 h18 M12,-42 h28 l-28,32 h28" stroke="#5f7be8" width="7"/>
    </g>
  </part>
  <part name="sparkle">
    <g layer="mark" fill="#ffd23f" stroke="#fff6d6" width="3">
      <path d="M0,-44 Q4,-14 30,-10 Q4,-6 0,24 Q-4,-6 -30,-10 Q-4,-14 0,-44Z"/>
      <path d="M34,14 Q36,30 50,32 Q36,34 34,50 Q32,34 18,32 Q32,30 34,14Z"/>
    </g>
  </part>
  <part name="tear">
    <path layer="mark" half="" fill="#7fd3ff" shade="3" d="M0,-18 C4,-8 11,-2 11,6 C11,13 6,17 0,17"/>
  </part>
</parts>
